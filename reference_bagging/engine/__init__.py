"""The results of core/, fast. api.py is all that other layers use."""

"""The public classes: parameters in, one frozen record of the fit out. No mathematics is here."""

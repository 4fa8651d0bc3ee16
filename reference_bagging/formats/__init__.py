"""Files in and out: CSV tables, forests as JSON, exported predictors."""

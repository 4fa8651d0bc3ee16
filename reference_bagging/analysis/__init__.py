"""Why bagging works, how sure it is, and how to set it. Traced to spec/, like core/."""

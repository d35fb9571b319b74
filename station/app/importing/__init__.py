"""Many people at once: a list or a folder is read into a plan, which is shown or carried out."""

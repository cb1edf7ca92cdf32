"""Training on a table: hyperparameters, the run, its Model and diagnostics."""

"""Several languages in one space: the folder that holds two, and putting two models into one."""

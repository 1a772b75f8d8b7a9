"""Set-up, test and benchmark commands for this repository."""

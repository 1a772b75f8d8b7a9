"""Disposable projects and homes, mock commands, owned processes and reservations."""

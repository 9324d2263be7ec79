"""What has been learned. Views, the debugger and export ask a model what it can do, and never which rule made it."""

"""`tabside eval`: scores Answers on a file of questions, and Actions on a file of commands."""

"""What an operator does, and every rule about it. The window, commands and Python all call it."""

"""The program: command line, settings, the cycle, its scheduler, health and mail."""

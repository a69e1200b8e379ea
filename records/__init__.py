"""Plain data that every layer shares. Imports nothing else of ours, and nothing heavy."""

"""Staff accounts, and the passwords, sessions and tokens by which staff are known."""

"""What a finished study gives: its folder, checks and report."""

"""What every room needs: errors, roles, the settings' spec, private files and a workspace."""

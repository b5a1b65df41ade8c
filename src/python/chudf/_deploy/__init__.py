"""What describe, install, uninstall, check and the driver share."""

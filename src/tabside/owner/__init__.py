"""What an owner does to a site. The admin and the command line both go through here."""

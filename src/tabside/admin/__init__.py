"""What an owner does to a site. The pages under /admin and the command line both use it."""

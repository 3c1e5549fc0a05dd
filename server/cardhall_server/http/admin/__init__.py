"""The routes under /api/admin, which need the admin token."""

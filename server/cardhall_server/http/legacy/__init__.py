"""Routes that stand in for two older PHP servers, in their words."""

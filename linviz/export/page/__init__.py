"""One HTML file that plays a run or a lesson. Everything in it is worked out here; its script only plays it."""

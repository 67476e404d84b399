"""`Learner`: feedback from people or a judge, one comparison at a time."""

"""Each launch gets a pod, in which a supervisor claims it."""

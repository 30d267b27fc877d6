"""The problems of the course, each with its exact answers and the samplers that it teaches."""

"""The numerical work behind `Diffusion`: the spectrum of a graph, and tiny shares of heat."""

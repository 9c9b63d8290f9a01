"""What figures are made of: the scene, the chart kit, axes, the graph's layout and the style."""

"""Pictures: plain values in, a Plotly figure (as a dict) or HTML out."""

"""What the stage shows on each page, and what a click there does. No Streamlit."""

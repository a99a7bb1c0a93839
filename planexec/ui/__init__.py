"""What the pages draw. The only package that imports Streamlit."""

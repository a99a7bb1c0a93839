"""Approve an AI's analysis plan, steer it while it runs, and trace every figure."""

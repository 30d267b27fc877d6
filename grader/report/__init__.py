"""What people read: the feedback page, the class page, the terminal and notebook displays."""

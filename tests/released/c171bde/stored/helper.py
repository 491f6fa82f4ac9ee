def is_safe(board, column):
    return all(abs(column - c) not in (0, len(board) - r) for r, c in enumerate(board))

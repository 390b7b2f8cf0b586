# Parses a ledger, one "account amount word word..." to a line, and reports on it as a script would.
class Entry(object):
    def __init__(self, line):
        fields = line.split()
        self.account, self.amount, self.words = fields[0], int(fields[1]), fields[2:]


class Node(object):
    """A search tree that is never changed: an insertion copies its path."""

    def __init__(self, key, total, left=None, right=None):
        self.key, self.total, self.left, self.right = key, total, left, right


def add(node, key, amount):
    if node is None:
        return Node(key, amount)
    if key < node.key:
        return Node(node.key, node.total, add(node.left, key, amount), node.right)
    if key > node.key:
        return Node(node.key, node.total, node.left, add(node.right, key, amount))
    return Node(key, node.total + amount, node.left, node.right)


def walk(node):
    stack = []
    while node or stack:
        while node:
            stack.append(node)
            node = node.left
        node = stack.pop()
        yield node
        node = node.right


def report(ledger):
    accounts, counts = None, {}
    for entry in [Entry(line) for line in ledger.splitlines()]:
        accounts = add(accounts, entry.account, entry.amount)
        for word in entry.words:
            try:
                counts[word] += 1
            except KeyError:
                counts[word] = 1
    lines = ['%s %d' % (node.key.upper(), node.total) for node in walk(accounts)]
    lines += ['%s %d' % pair for pair in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))]
    return '\n'.join(lines)

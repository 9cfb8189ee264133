"""What tests share: real processes, a raw protocol socket, a faulty link and ways to wait.
It imports no part of Tilehall, so that it cannot share a mistake with the code under test."""

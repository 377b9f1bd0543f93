// The interface of a library whose users need no GPU compiler.
#pragma once

// Returns 0 * 0 + 1 * 1 + ... for `count` terms, or -1 if there is no GPU.
int sumOfSquares(int count);

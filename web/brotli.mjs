// Compresses standard input with Brotli at the given quality. Node has an encoder and Go has none.

import { constants, createBrotliCompress } from "node:zlib";

const params = {
  [constants.BROTLI_PARAM_QUALITY]: Number(process.argv[2]),
  [constants.BROTLI_PARAM_LGWIN]: 24,
  // WebAssembly comes out a little smaller in the smallest blocks.
  [constants.BROTLI_PARAM_LGBLOCK]: 16,
};
process.stdin.pipe(createBrotliCompress({ params })).pipe(process.stdout);

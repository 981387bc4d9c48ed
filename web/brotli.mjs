// Compresses standard input with Brotli, for internal/tools/assets. Node has an encoder and Go has none.

import { constants, createBrotliCompress } from "node:zlib";

// Quality 11 takes much longer and gains little.
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
process.stdin.pipe(createBrotliCompress({ params })).pipe(process.stdout);

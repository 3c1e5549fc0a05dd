// Imported first, it leaves Node with the `crypto` of a page that is not a secure context.

Object.defineProperty(crypto, "subtle", { value: undefined });

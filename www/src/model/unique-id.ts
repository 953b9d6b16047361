/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. */
export const createUniqueId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

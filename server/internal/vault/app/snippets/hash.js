/** @param {Buffer | string} data */
const sha = data => node('crypto').createHash('sha256').update(data).digest('hex');

module.exports = { trailingSlash: "never" };

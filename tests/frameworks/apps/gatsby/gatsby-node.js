const { listings, stories } = require(process.env.CONTENT);

exports.createPages = ({ actions: { createPage } }) => {
  const component = require.resolve("./src/template.jsx");
  listings.forEach((listing, n) => createPage({ path: n ? `/page/${n + 1}` : "/", component, context: { listing } }));
  Object.values(stories).forEach((story) => createPage({ path: `/story/${story.slug}`, component, context: { story } }));
};

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "script", globals: require("globals").browser } },
  { files: ["**/*.cjs"], languageOptions: { sourceType: "commonjs", globals: require("globals").node } },
];

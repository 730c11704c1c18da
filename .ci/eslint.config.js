import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    // The page's scripts share one scope, and the type check finds what is undefined in it.
    languageOptions: {sourceType: 'script'},
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', {vars: 'local', argsIgnorePattern: '^_$'}],
      eqeqeq: 'error',
      'max-len': ['error', 140],
      'max-lines-per-function': ['error', 70],
      'prefer-const': 'error',
    },
  },
];

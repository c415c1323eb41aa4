import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['**/dist/', '**/dist-release/', 'release/']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}', 'example/src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      // Advice in a plain template would come out as [object Object].
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowAny: true, allowBoolean: true, allowNullish: true, allowNever: true },
      ],
      '@typescript-eslint/restrict-plus-operands': 'error',
    },
  },
  {
    files: ['src/testing/features/ui/**/*.page.ts'],
    ignores: ['**/tree.page.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['matches', 'parentNode', 'firstChild', 'nextSibling', 'shadowRoot', 'assignedSlot'].map((property) => ({
          property,
          message: "A form's field of this name would hide it. Use the function in tree.page.ts.",
        })),
      ],
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);

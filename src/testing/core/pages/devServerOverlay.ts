/** The element that Vite lays over a page whose code it could not build. */
export const BUILD_ERROR_OVERLAY = 'vite-error-overlay';

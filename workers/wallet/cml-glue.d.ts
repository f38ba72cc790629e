// The package gives types only for its entry point.
declare module '@dcspark/cardano-multiplatform-lib-browser/cardano_multiplatform_lib_bg.js' {
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

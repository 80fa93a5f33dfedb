/** The bundler gathers imported styles into dist/report-page.css. */
declare module '*.css';

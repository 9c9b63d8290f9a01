// BokehJS is a global that the page loads first. Its models and views are untyped here.
declare const Bokeh: any;
type BokehModel = any;
type BokehView = any;

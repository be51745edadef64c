import $ from 'jquery';
import select2 from 'select2';
import 'select2/dist/css/select2.css';
import { nativeSelects } from './native-selects.js';

select2(window, $);
$(nativeSelects()).select2();

import AirDatepicker from 'air-datepicker';
import 'air-datepicker/air-datepicker.css';
import english from 'air-datepicker/locale/en';

new AirDatepicker(root, {
  locale: english.default ?? english,
  startDate: new Date(2027, 3, 1),
  onSelect: ({ formattedDate }) => report('day', formattedDate),
});
